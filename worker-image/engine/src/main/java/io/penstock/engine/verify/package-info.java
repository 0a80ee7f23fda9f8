/** Compares a destination with its source. */
@NullMarked
package io.penstock.engine.verify;

import org.jspecify.annotations.NullMarked;
