/** Starts a CronSyncJob's runs. */
@NullMarked
package io.penstock.operator.schedule;

import org.jspecify.annotations.NullMarked;
