/** One attempt at a run, from its registration to its outcome. */
@NullMarked
package io.penstock.engine.worker;

import org.jspecify.annotations.NullMarked;
