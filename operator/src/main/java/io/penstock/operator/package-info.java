/** Puts the operator together and starts it. */
@NullMarked
package io.penstock.operator;

import org.jspecify.annotations.NullMarked;
