/** Holds reading to a job's rate limits. */
@NullMarked
package io.penstock.engine.throttle;

import org.jspecify.annotations.NullMarked;
