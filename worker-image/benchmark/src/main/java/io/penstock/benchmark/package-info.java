/** Measures the penstock command beside native pipes and other tools. */
@NullMarked
package io.penstock.benchmark;

import org.jspecify.annotations.NullMarked;
