/**
 * A job as the resolver has checked it. The operator, the engine and the connectors use it as it
 * is.
 */
@NullMarked
package io.penstock.job;

import org.jspecify.annotations.NullMarked;
