/** What the engine asks of a source and a destination. Every method may throw a Failure. */
@NullMarked
package io.penstock.engine.connector;

import org.jspecify.annotations.NullMarked;
