/** Tables as the two ends describe them. */
@NullMarked
package io.penstock.engine.schema;

import org.jspecify.annotations.NullMarked;
