/** A folder as a destination: one file for each slice, and the ledger beside them. */
@NullMarked
package io.penstock.files.destination;

import org.jspecify.annotations.NullMarked;
