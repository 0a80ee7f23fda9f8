/** How records are laid out in a file, and what all formats share. */
@NullMarked
package io.penstock.files.format;

import org.jspecify.annotations.NullMarked;
