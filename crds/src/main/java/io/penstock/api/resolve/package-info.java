/** Checks a job and applies every default and precedence, for operator and command line alike. */
@NullMarked
package io.penstock.api.resolve;

import org.jspecify.annotations.NullMarked;
