/** A ledger's storage, in a folder of any store. */
@NullMarked
package io.penstock.files.ledger;

import org.jspecify.annotations.NullMarked;
