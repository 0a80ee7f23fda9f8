/** A ledger's storage, in tables of the destination database. */
@NullMarked
package io.penstock.databases.ledger;

import org.jspecify.annotations.NullMarked;
