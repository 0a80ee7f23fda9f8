/** Rows as bytes, in the one text form that every connector reads and writes. */
@NullMarked
package io.penstock.engine.rows;

import org.jspecify.annotations.NullMarked;
