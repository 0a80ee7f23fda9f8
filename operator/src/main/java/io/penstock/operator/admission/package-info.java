/** Decides who may run. */
@NullMarked
package io.penstock.operator.admission;

import org.jspecify.annotations.NullMarked;
