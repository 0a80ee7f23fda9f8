package io.penstock.engine.connector;

import java.util.List;

/** Where rows come from. */
public interface Source extends Connector {
  /** Opens a first connection, so that later calls need not wait for one. */
  void connect();

  /**
   * What there is to copy now.
   *
   * @param alreadyCopied asks instead for what the memories say has been copied
   */
  Discovery discover(Memories memories, boolean alreadyCopied);

  /** The feed that gave a {@link Feed#memo}, as it was planned. */
  Feed reopen(String memo);

  /** The note says what was left out, if anything was. */
  record Discovery(List<Feed> feeds, String note) {}
}
