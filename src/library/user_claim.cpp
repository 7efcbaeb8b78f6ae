#include "library/user_claim.hpp"

#include "run/sweep_run.hpp"
#include "sweep/audited_claim.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

ValueFormat shown_as(detail::Format format) {
  constexpr std::array kFormats{ValueFormat::number, ValueFormat::signed_number,
                                ValueFormat::float16, ValueFormat::float32, ValueFormat::float64};
  return kFormats[static_cast<std::size_t>(format)];
}

std::optional<u64> call_guarded(const std::function<u64(u64)>& function, u64 n, const char* role,
                                std::string& thrown) {
  try {
    return function(n);
  } catch (const std::exception& error) {
    thrown = fmt::format("the {} threw: {}", role, std::string_view(error.what()).substr(0, 200));
  } catch (...) {
    thrown = fmt::format("the {} threw something that is no std::exception", role);
  }
  return std::nullopt;
}

// Only unsigned values have a sum that means something.
bool has_total(const detail::Functions& functions) {
  return functions.value == detail::Format::unsigned_integer;
}

// One call of each function, with exceptions caught.
u64 check_one(const detail::Functions& functions, u64 n, Findings& findings) {
  std::string thrown;
  const auto actual = call_guarded(functions.candidate, n, "candidate", thrown);
  const auto expected = call_guarded(functions.reference, n, "reference", thrown);
  if (!expected || !actual) {
    findings.mismatch(
        n, [&] { return Mismatch{n, expected, actual, MismatchKind::exception, thrown}; });
  } else if (!functions.same(*expected, *actual)) {
    findings.wrong(n, *expected, *actual);
  }
  if (has_total(functions)) findings.tally.totals[0] += expected.value_or(0);
  return expected.value_or(0);
}

class UserChecker final : public Checker {
 public:
  UserChecker(const detail::Functions& functions, std::unique_ptr<Checker> one_by_one)
      : functions_(functions), one_by_one_(std::move(one_by_one)) {}

  void check(Range values, Findings& findings, const StopToken& stop) override {
    for_each_aligned_piece(values, kScanBits, [&](Range piece) {
      stop.poll();
      scan_or_replay(
          piece, findings, [&] { return scan(piece, findings); },
          [&] { one_by_one_->check(piece, findings, stop); },
          "the functions must always give the same answer for the same N");
    });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    one_by_one_->check(values, findings, stop);
  }

 private:
  static constexpr unsigned kScanBits = 13;

  // The sum of the reference's values. Nothing if any N differs or throws.
  [[nodiscard]] std::optional<u128> sum_if_all_agree(Range values) const {
    detail::Sums sums;
    try {
      sums = functions_.scan(values.first, static_cast<std::uint32_t>(values.size()));
    } catch (...) {
      return std::nullopt;  // the replay pins it to its N, or reports that it has vanished
    }
    if (!sums.all_agree) return std::nullopt;
    return (u128{sums.high} << 32U) + (sums.wrapped - (sums.high << 32U));
  }

  bool scan(Range values, Findings& findings) const {
    const auto sum = sum_if_all_agree(values);
    if (!sum) return false;
    // The loop gives only a sum, so for an audit it runs once more on each value alone.
    for (u64 i = 0; findings.keeps_values && i < values.size(); ++i) {
      const auto value = sum_if_all_agree({values.first + i, values.first + i});
      if (!value) return false;
      findings.note_value(static_cast<u64>(*value));
    }
    if (has_total(functions_)) findings.tally.totals[0] += *sum;
    findings.tally.digest += Digest::of(values.first, values.size(), *sum);
    return true;
  }

  const detail::Functions& functions_;
  std::unique_ptr<Checker> one_by_one_;
};

class UserClaim final : public AuditedClaim {
 public:
  UserClaim(ClaimInfo info, detail::Functions functions)
      : AuditedClaim(std::move(info)), functions_(std::move(functions)) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return std::make_unique<UserChecker>(functions_, auditor());
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor() const override {
    return serial_checker([this](u64 n, Findings& findings, const StopToken& /*stop*/) {
      return check_one(functions_, n, findings);
    });
  }

  [[nodiscard]] std::string kernel() const override { return "inlined"; }

 private:
  detail::Functions functions_;
};

}  // namespace

struct detail::Access {
  static const std::string& name(const Check& check) { return check.name_; }

  static std::shared_ptr<const Claim> claim(const Check& check) {
    const Functions& functions = check.functions_;
    const Range domain{check.domain_.first, check.domain_.last};
    if (domain.first > domain.last || domain.last > functions.largest_input) {
      throw BadInput(
          "the domain of {} is {}..{}, but it must ascend and fit the functions' parameters, which "
          "hold at most {}",
          quote(check.name_), domain.first, domain.last, functions.largest_input);
    }
    ClaimInfo info{.name = check.name_,
                   .revision = check.revision_.value_or("executable " + current_origin().build),
                   .candidate = {.kind = CandidateKind::function},
                   .domain = domain,
                   .input_format = shown_as(functions.input),
                   .input_bits = functions.input_bits,
                   .value_format = shown_as(functions.value),
                   .whole_by_default = true};
    // Ledgers from before a wider parameter got the narrower one's value are of other inputs.
    if (check.revision_ && functions.converted_from && domain.last >= *functions.converted_from)
      info.revision += " (arguments by value)";
    if (has_total(functions)) info.totals = {"sum"};
    return std::make_shared<UserClaim>(std::move(info), functions);
  }
};

std::shared_ptr<const Claim> make_user_claim(const Check& check) {
  return detail::Access::claim(check);
}

ClaimFactory user_claim_factory(const Check& check) {
  return [&check](const ClaimRequest& /*request*/) { return make_user_claim(check); };
}

Program user_program(const char* path, const Check& check, RemoteWorkers& remote) {
  const std::string name = Path(path).filename();
  const std::string summary = fmt::format("Check {} on every N of its domain, or of a range in it",
                                          printable(detail::Access::name(check)));
  const Command sweep{
      "sweep",
      summary,
      common_sweep_options(),
      {name + " --to 1e6 --json", name + " --inputs spread --ledger run.ledger --time-limit 8h"},
      [&check, &remote, program = shell_word(path)](const Arguments& arguments) {
        SweepOptions options = read_sweep_options(arguments);
        options.program = program;
        return run_sweep(options, user_claim_factory(check), remote);
      }};
  return {name, summary, {sweep}, true};
}

}  // namespace everyn
