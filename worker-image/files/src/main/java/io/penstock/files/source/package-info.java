/** Files as a source: one slice each. */
@NullMarked
package io.penstock.files.source;

import org.jspecify.annotations.NullMarked;
