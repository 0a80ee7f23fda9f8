/** Checks both ends of a job and cuts its tables into slices. */
@NullMarked
package io.penstock.engine.plan;

import org.jspecify.annotations.NullMarked;
