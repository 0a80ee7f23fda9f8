/** Reads the files that kubectl takes. */
@NullMarked
package io.penstock.cli.manifest;

import org.jspecify.annotations.NullMarked;
