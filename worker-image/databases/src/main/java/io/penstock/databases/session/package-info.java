/** Counted connections, and what a driver must do for them. */
@NullMarked
package io.penstock.databases.session;

import org.jspecify.annotations.NullMarked;
