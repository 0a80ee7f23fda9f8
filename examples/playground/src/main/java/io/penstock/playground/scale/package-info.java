/** Drives the operator with jobs whose pods never run. */
@NullMarked
package io.penstock.playground.scale;

import org.jspecify.annotations.NullMarked;
