/** What all reconcilers use. */
@NullMarked
package io.penstock.operator.support;

import org.jspecify.annotations.NullMarked;
