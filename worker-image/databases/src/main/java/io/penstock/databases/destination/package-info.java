/** Writes rows to a table in each mode. */
@NullMarked
package io.penstock.databases.destination;

import org.jspecify.annotations.NullMarked;
