"""A phoneme GMM-HMM: three-state phones, Baum-Welch, triphones tied by a decision tree, and Viterbi."""
