/** CSV and TSV. */
@NullMarked
package io.penstock.files.csv;

import org.jspecify.annotations.NullMarked;
