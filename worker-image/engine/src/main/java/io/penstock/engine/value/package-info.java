/** Checks and converts values, so that each arrives unchanged or its row is rejected. */
@NullMarked
package io.penstock.engine.value;

import org.jspecify.annotations.NullMarked;
