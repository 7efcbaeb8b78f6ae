// Feeds the bit-sliced game with counters and reads its results, a batch of lanes at a time.
//
// Like sliced-inl.hpp, this is included once per instruction set, inside a namespace that has
// chosen its `Network`. `Lanes` is a bit type with kWords, load(), store(), filled() and
// count_ones().

template <class Lanes>
class LaneCounters {
 public:
  static constexpr std::size_t kWords = Lanes::kWords;
  static constexpr std::size_t kLanes = 64 * kWords;
  static_assert(kGroupSize % kLanes == 0);

  using Words = std::array<u64, kWords>;

  // Escaping through the asm makes EVERYN_FORGET_MEMORY apply to both sets of planes.
  EVERYN_INLINE LaneCounters() { asm volatile("" : : "r"(this) : "memory"); }

  EVERYN_INLINE void start_at(u64 base) {
    for (unsigned k = 0; k < kLaneBits; ++k) counter_[k] = Lanes::load(kLaneNumbers[k].data());
    for (unsigned k = kLaneBits; k < 64; ++k) counter_[k] = Lanes::filled(0 - (base >> k & 1U));
  }

  /// From the batch just before `base`: only the planes that the carry reaches change.
  EVERYN_INLINE void advance_to(u64 base) {
    const auto top = static_cast<unsigned>(std::countr_zero(base | u64{1} << 63U));
    for (unsigned k = kLaneBits; k < top; ++k) {
      counter_[k] = Lanes::filled(0);
      EVERYN_FORGET_MEMORY();  // or the loop becomes a call of memset
    }
    counter_[top] = Lanes::filled(kMaxU64);
  }

  /// Transposes kWords matrices of 64 by 64 bits side by side.
  EVERYN_INLINE void load(std::span<const u64> values) {
    std::array<Words, 64> rows{};
    for (std::size_t lane = 0; lane < values.size(); ++lane)
      rows[lane % 64][lane / 64] = values[lane];
    u64 mask = low_mask(32);
    for (unsigned step = 32; step != 0; step /= 2, mask ^= mask << step) {
      for (unsigned row = 0; row < 64; row = (row + step + 1) & ~step) {
        for (std::size_t w = 0; w < kWords; ++w) {
          const u64 swapped = ((rows[row][w] >> step) ^ rows[row + step][w]) & mask;
          rows[row][w] ^= swapped << step;
          rows[row + step][w] ^= swapped;
        }
      }
    }
    for (std::size_t k = 0; k < 64; ++k) counter_[k] = Lanes::load(rows[k].data());
  }

  template <class Counting, class Chore>
  EVERYN_INLINE Played<Counting, Lanes> play(Chore between_walks) {
    EVERYN_FORGET_MEMORY();
    return play_sliced<Counting, Network>(counter_, scratch_, between_walks);
  }

 private:
  static constexpr auto kLaneBits = static_cast<unsigned>(std::countr_zero(kLanes));

  // Plane k of the numbers 0, 1, 2, ...
  static constexpr auto kLaneNumbers = [] {
    std::array<Words, kLaneBits> planes{};
    for (std::size_t k = 0; k < kLaneBits; ++k) {
      for (u64 lane = 0; lane < kLanes; ++lane)
        planes[k][lane / 64] |= (lane >> k & 1U) << (lane % 64);
    }
    return planes;
  }();

  Planes<Lanes> counter_;
  AnyBelow<Lanes> scratch_;
};

inline void inject(const InjectedFault& fault, std::size_t lane, Trace& trace) {
  LaneValues& values = fault.in_simulator ? trace.simulated : trace.closed_form;
  values.planes[fault.plane][lane / 64] ^= u64{1} << (lane % 64);
}

template <class Counting, class Lanes>
struct SlicedKernel {
  using Batch = LaneCounters<Lanes>;
  static constexpr std::size_t kLanes = Batch::kLanes;
  static constexpr std::size_t kPlanes =
      std::tuple_size_v<typename Counting::template Value<Lanes>>;

  static EVERYN_INLINE void inject_into(Played<Counting, Lanes>& played,
                                        const InjectedFault& fault) {
    Trace flips;
    inject(fault, fault.n % kLanes, flips);
#pragma GCC unroll 6
    for (std::size_t k = 0; k < kPlanes; ++k) {
      played.simulated[k] = played.simulated[k] ^ Lanes::load(flips.simulated.planes[k].data());
      played.closed_form[k] =
          played.closed_form[k] ^ Lanes::load(flips.closed_form.planes[k].data());
    }
  }

  // `group_of` says where the values of an N's group go. If the closed form is not compared, the
  // compiler drops its gates.
  template <bool kCompares, class GroupOf>
  static EVERYN_INLINE Scan play_groups(Range values, const InjectedFault& fault,
                                        GroupOf group_of) {
    Batch batch;
    batch.start_at(values.first);
    const u64 faulty_base = fault.n != 0 ? fault.n - fault.n % kLanes : 1;
    Lanes wrong = Lanes::filled(0);

    // The totals go through memory to the integer units, which have nothing else to do. They count
    // each batch during the next one, when its stores have long landed, and start on zeros.
    u64 sum = 0;
    u64 louise_wins = 0;
    static constexpr LaneValues kZeros{};
    const LaneValues* stored = &kZeros;
    std::size_t place = 0;
    const auto add_to_totals = [&] {
#pragma GCC unroll 6
      for (std::size_t k = 0; k < kPlanes; ++k) {
        const u64 ones = Lanes::count_ones(&stored->planes[k][place]);
        sum += ones << k;
        if (k == 0) louise_wins += ones;
      }
    };

    for (u64 base = values.first; base != values.last + 1;) {
      auto played = batch.template play<Counting>(add_to_totals);
      LaneValues& group = group_of(base);
      stored = &group;
      place = base % kGroupSize / 64;
      if (base == faulty_base) [[unlikely]] {
        inject_into(played, fault);
      }
#pragma GCC unroll 6
      for (std::size_t k = 0; k < kPlanes; ++k) {
        if constexpr (kCompares) wrong = wrong | (played.simulated[k] ^ played.closed_form[k]);
        played.simulated[k].store(&group.planes[k][place]);
      }
      batch.advance_to(base += kLanes);
    }
    add_to_totals();
    typename Batch::Words differences;
    wrong.store(differences.data());
    return {{sum, louise_wins}, differences == typename Batch::Words{}};
  }

  [[gnu::flatten]] static Scan scan(Range values, const InjectedFault& fault,
                                    LaneValues& last_group) {
    last_group = {};
    return play_groups<true>(values, fault, [&](u64 /*n*/) -> LaneValues& { return last_group; });
  }

  [[gnu::flatten]] static Sums simulate(Range values, const InjectedFault& fault,
                                        std::span<LaneValues> groups) {
    const Scan scan = play_groups<false>(values, fault, [&](u64 n) -> LaneValues& {
      return groups[(n - values.first) / kGroupSize];
    });
    return {scan.sum, scan.louise_wins};
  }

  [[gnu::flatten, gnu::noinline]] static void play_into(Batch& batch, std::size_t lane,
                                                        Trace& trace) {
    const auto played = batch.template play<Counting>([] {});
#pragma GCC unroll 6
    for (std::size_t k = 0; k < kPlanes; ++k) {
      played.simulated[k].store(&trace.simulated.planes[k][lane / 64]);
      played.closed_form[k].store(&trace.closed_form.planes[k][lane / 64]);
    }
  }

  static void trace_range(Range values, const InjectedFault& fault, Trace& trace) {
    Batch batch;
    u64 base = values.first - values.first % kLanes;
    batch.start_at(base);
    play_into(batch, base % kGroupSize, trace);
    while (values.last - base >= kLanes) {
      batch.advance_to(base += kLanes);
      play_into(batch, base % kGroupSize, trace);
    }
    if (values.contains(fault.n)) inject(fault, fault.n % kGroupSize, trace);
  }

  static void trace_list(std::span<const u64> values, const InjectedFault& fault, Trace& trace) {
    Batch batch;
    for (std::size_t lane = 0; lane < values.size(); lane += kLanes) {
      batch.load(values.subspan(lane, std::min(kLanes, values.size() - lane)));
      play_into(batch, lane, trace);
    }
    for (std::size_t lane = 0; fault.n != 0 && lane < values.size(); ++lane) {
      if (values[lane] == fault.n) inject(fault, lane, trace);
    }
  }

  static constexpr KernelFunctions kFunctions{scan, trace_range, trace_list, simulate};
};

template <class Lanes>
Kernel sliced_kernel(std::string_view name) {
  return {name, SlicedKernel<CountBits, Lanes>::kFunctions,
          SlicedKernel<CountParity, Lanes>::kFunctions};
}
