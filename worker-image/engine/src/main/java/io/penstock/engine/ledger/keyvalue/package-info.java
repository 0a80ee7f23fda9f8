/** A ledger in a store that has neither transactions nor locks. */
@NullMarked
package io.penstock.engine.ledger.keyvalue;

import org.jspecify.annotations.NullMarked;
