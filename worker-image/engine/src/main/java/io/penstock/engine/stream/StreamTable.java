package io.penstock.engine.stream;

import io.penstock.engine.plan.TableCopy;
import io.penstock.engine.rows.RowImage;
import io.penstock.engine.rows.RowText;
import io.penstock.engine.run.StreamState;
import io.penstock.engine.schema.ChangeRules;
import io.penstock.engine.spi.ChangeSource;
import io.penstock.engine.value.Column;
import io.penstock.job.Selected;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One table of a running stream. */
final class StreamTable {
  /** How far a family's changes may be folded, since the server would not refuse a wrong order. */
  enum Order {
    ANY,
    /** A deletion may cascade, so it keeps its place among the other changes. */
    CASCADES,
    /** A trigger sees every change. */
    TRIGGERS
  }

  /**
   * Its place among the stream's tables.
   *
   * @param family shared by all tables that foreign keys tie to it
   * @param wave higher than those of its parents
   */
  record Place(int family, int wave, Order order) {}

  private final StreamState.Member member;
  private final Fit fit;
  private final Place place;
  private final RowImage constants = new RowImage();
  private final Map<BitSet, Projection> projections = new HashMap<>();
  private final Projection whole;
  private final Projection ofKey;
  private volatile boolean lenient;

  StreamTable(StreamState.Member member, Fit fit, Place place, List<Selected> selected) {
    this.member = member;
    this.fit = fit;
    this.place = place;
    this.lenient = member.partial() || !member.rejectedIn().isEmpty() || fit.rules().mayBeAhead();
    List<String> names = fit.copy().sourceColumns().stream().map(Column::name).toList();
    constants.clear(names.size());
    for (Selected column : selected) {
      if (column instanceof Selected.Constant constant) {
        int start = constants.text().length();
        RowText.appendEscaped(constants.text(), constant.value());
        constants.assign(new int[] {names.indexOf(constant.name())}, start);
      }
    }
    BitSet places = new BitSet();
    key().forEach(places::set);
    this.ofKey = new Projection(this, places);
    places.set(0, names.size());
    this.whole = new Projection(this, places);
  }

  String name() {
    return member.name();
  }

  StreamState.Member member() {
    return member;
  }

  TableCopy copy() {
    return fit.copy();
  }

  Place place() {
    return place;
  }

  RowImage constants() {
    return constants;
  }

  boolean isKeyless() {
    return fit.key().isEmpty();
  }

  /** The places of the columns that find a row, in their order. */
  List<Integer> key() {
    return isKeyless() ? IntStream.range(0, copy().columns().size()).boxed().toList() : fit.key();
  }

  Projection whole() {
    return whole;
  }

  Projection ofKey() {
    return ofKey;
  }

  /** Only the reader's thread asks. */
  Projection projection(BitSet present) {
    return present.cardinality() == whole.places.length
        ? whole
        : projections.computeIfAbsent((BitSet) present.clone(), own -> new Projection(this, own));
  }

  /** Whether it may lack rows, or have old ones, through no fault of the stream. */
  boolean isLenient() {
    return lenient;
  }

  void noteReject() {
    lenient = true;
  }

  /** Whether a row that is to be changed may have gone already. */
  boolean mayLackRows() {
    return lenient || !fit.rules().cascades().isEmpty();
  }

  /** Whether nothing can tell a new key from a deleted row and an inserted one. */
  boolean reinsertsOnANewKey() {
    ChangeRules rules = fit.rules();
    return isKeyless() || (rules.isFilledWhole() && !rules.isReferredTo() && !rules.hasTriggers());
  }

  ChangeSource.Followed followed() {
    return new ChangeSource.Followed(copy().from(), member.shape(), copy().sourceColumns(), key());
  }
}
