/** Translates DataX, Addax and DataWorks jobs into manifests. */
@NullMarked
package io.penstock.cli.importing;

import org.jspecify.annotations.NullMarked;
