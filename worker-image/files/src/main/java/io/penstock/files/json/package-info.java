/** JSON Lines. */
@NullMarked
package io.penstock.files.json;

import org.jspecify.annotations.NullMarked;
