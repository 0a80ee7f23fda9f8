/** The process: its settings, its lease and its reconcilers. */
@NullMarked
package io.penstock.operator.app;

import org.jspecify.annotations.NullMarked;
