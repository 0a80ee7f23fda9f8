/** Keeps ConnectionQuotas' status and metrics. */
@NullMarked
package io.penstock.operator.quota;

import org.jspecify.annotations.NullMarked;
