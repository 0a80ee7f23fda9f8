/** Loads rows that come before the rows which they refer to. */
@NullMarked
package io.penstock.engine.parents;

import org.jspecify.annotations.NullMarked;
