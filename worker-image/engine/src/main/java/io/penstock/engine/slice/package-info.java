/** The parts that a table is copied in. */
@NullMarked
package io.penstock.engine.slice;

import org.jspecify.annotations.NullMarked;
