/** Reads a table or query in key ranges. */
@NullMarked
package io.penstock.databases.source;

import org.jspecify.annotations.NullMarked;
