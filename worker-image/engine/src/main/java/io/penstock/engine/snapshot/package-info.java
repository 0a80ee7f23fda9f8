/** Keeps all of a run at one moment of its source, also across attempts. */
@NullMarked
package io.penstock.engine.snapshot;

import org.jspecify.annotations.NullMarked;
