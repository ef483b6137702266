// Cuts a beam's candidates down to size, whether they are in one pool or in several pieces. It goes in steps
// that can be interrupted: with millions of candidates it takes too long to keep a limit waiting.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/engines/beam/threshold.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>

namespace ramify::detail {

template <class Model, class Pool>
class beam_cut {
    using threshold = admission_threshold<Model>;
    using pieces = std::span<Pool* const>;

public:
    explicit beam_cut(memory_budget& memory) : gathered_(memory) {}

    [[nodiscard]] bool under_way() const { return step_ != step::idle; }
    void abandon() { step_ = step::idle; }

    // Sets the threshold, and notes in `lost` what those below it might have reached. If more are to come, each piece
    // is left with room for a `crowd`. on_each(work) calls work(piece) for each. If it is interrupted, call it again.
    template <class OnEach>
    void run(pieces all, OnEach on_each, const beam_size& size, threshold& to_set, typename Model::best_value& lost,
             std::size_t crowd) {
        if (step_ == step::idle) {
            band_ = guess_band(all, size);
            begin(step::listing, all);
        }
        while (step_ == step::listing) {
            on_each([&](Pool& piece) { piece.list(band_); });
            const bool found = set_threshold(all, size, to_set);
            band_ = {};
            begin(found ? step::keeping : step::listing, all);
        }
        if (step_ == step::keeping) {
            on_each([&](Pool& piece) { piece.keep(to_set); });
            for (const Pool* piece : all) lost.add(piece->lost);
            begin(step::linking, all);
        }
        if (crowd > 0) on_each([&](Pool& piece) { piece.reindex(crowd); });
        step_ = step::idle;
    }

private:
    enum class step { idle, listing, keeping, linking };

    static constexpr std::size_t worth_a_sample = 4096;

    void begin(step next, pieces all) {
        step_ = next;
        for (Pool* piece : all) piece->begin_step();
    }

    // A sample tells roughly where the threshold will be, so that only the candidates near it need be put in order.
    typename threshold::band guess_band(pieces all, const beam_size& size) {
        std::size_t count = 0;
        for (const Pool* piece : all) count += piece->store.size();
        if (count < worth_a_sample || !size.quotas.empty()) return {};
        const auto stride = static_cast<std::size_t>(std::sqrt(static_cast<double>(count)) / 6);
        gathered_.clear();
        for (const Pool* piece : all) piece->sample(stride, gathered_);
        const std::span sample(gathered_.begin(), gathered_.end());
        const std::size_t middle = size.width / stride;
        const auto margin = static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(sample.size()))) + all.size();
        return {middle > margin ? threshold::nth_best(middle - margin, sample) : std::nullopt,
                threshold::nth_best(middle + margin, sample)};
    }

    // False if it does not lie in the band.
    bool set_threshold(pieces all, const beam_size& size, threshold& to_set) {
        std::size_t above = 0;
        gathered_.clear();
        for (const Pool* piece : all) {
            above += piece->above;
            if (all.size() == 1) break;
            for (const auto& each : piece->listed) gathered_.push(each);
        }
        auto& in_band = all.size() == 1 ? all[0]->listed : gathered_;
        if (above >= size.width || (band_.lower && above + in_band.size() <= size.width)) return false;
        to_set.set({size.width - above, size.quotas}, {in_band.begin(), in_band.end()});
        return true;
    }

    step step_ = step::idle;
    typename threshold::band band_;
    buffer<typename threshold::sort_key> gathered_;
};

}  // namespace ramify::detail
