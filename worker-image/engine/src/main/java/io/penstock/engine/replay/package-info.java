/** Loads corrected rejects. */
@NullMarked
package io.penstock.engine.replay;

import org.jspecify.annotations.NullMarked;
