/** What the operator gives a worker pod, and what the pod reports back. */
@NullMarked
package io.penstock.api.worker;

import org.jspecify.annotations.NullMarked;
