/** What a connector implements. */
@NullMarked
package io.penstock.engine.spi;

import org.jspecify.annotations.NullMarked;
