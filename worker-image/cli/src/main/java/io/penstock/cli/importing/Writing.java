package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * A translated writer.
 *
 * @param destination a spec.destination
 * @param columns their names in order; none if the job does not say
 */
record Writing(ObjectNode destination, List<String> columns) {}
