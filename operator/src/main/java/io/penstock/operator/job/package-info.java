/** Takes a SyncJob through its phases, and makes its pods. */
@NullMarked
package io.penstock.operator.job;

import org.jspecify.annotations.NullMarked;
