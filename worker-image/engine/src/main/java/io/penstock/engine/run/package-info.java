/** Runs one worker's part of an attempt: prepare, copy, finish. */
@NullMarked
package io.penstock.engine.run;

import org.jspecify.annotations.NullMarked;
