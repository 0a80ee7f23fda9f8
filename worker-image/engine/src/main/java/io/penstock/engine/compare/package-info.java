/** Tells which rows of two streams differ, in bounded memory. */
@NullMarked
package io.penstock.engine.compare;

import org.jspecify.annotations.NullMarked;
