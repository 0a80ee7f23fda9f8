package io.penstock.cli.importing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * A translated reader.
 *
 * @param sources each is a spec.source; several where one SyncJob cannot read them all
 * @param columns the entries of spec.columns, without names; none for all columns
 * @param mostThreads how many slices DataX could have cut, where that is known
 */
record Reading(List<ObjectNode> sources, List<ObjectNode> columns, int mostThreads) {}
