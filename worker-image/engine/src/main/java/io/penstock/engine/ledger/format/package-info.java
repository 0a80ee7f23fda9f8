/** What ledgers store. Every released format must stay readable. */
@NullMarked
package io.penstock.engine.ledger.format;

import org.jspecify.annotations.NullMarked;
