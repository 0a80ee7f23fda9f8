/** Writes rows and changes into a table, as its mode says. */
@NullMarked
package io.penstock.databases.write;

import org.jspecify.annotations.NullMarked;
