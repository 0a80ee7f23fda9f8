/** Dirty rows. */
@NullMarked
package io.penstock.engine.rejects;

import org.jspecify.annotations.NullMarked;
