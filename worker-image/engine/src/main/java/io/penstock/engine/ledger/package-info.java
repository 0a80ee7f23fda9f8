/** Every rule of a run, once, for any store. */
@NullMarked
package io.penstock.engine.ledger;

import org.jspecify.annotations.NullMarked;
