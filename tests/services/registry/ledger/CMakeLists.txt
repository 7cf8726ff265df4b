darkforest_test(ledger ledger store)
