package codebook

// conference is Paley's matrix C[x][y] = χ(x − y), where χ is the quadratic
// character of a finite field. Its rows and columns stand for the powers of a
// generator g, then for 0, then for the border.
type conference struct {
	// shifted[k] is χ(1 − gᵏ), so that χ(gᵃ − gᵇ) = (−1)ᵃ · shifted[b − a].
	shifted  []int8
	minusOne int8 // χ(−1)
}

func newConference(q int) conference {
	p := primeOf(q)
	powers := generatorPowers(p, q)
	character := make([]int8, q)
	for k, element := range powers {
		character[element] = characterOfPower(k)
	}
	c := conference{shifted: make([]int8, q-1), minusOne: character[p-1]}
	for k, element := range powers {
		lessOne := element - element%p + (element+p-1)%p // Subtracting 1 changes only the lowest digit.
		c.shifted[k] = c.minusOne * character[lessOne]
	}
	return c
}

// row writes row i of the matrix into dst.
func (c conference) row(dst []int8, i int) {
	units := len(c.shifted)
	zero := units
	border := units + 1
	for j := range units {
		switch {
		case i == border:
			dst[j] = 1
		case i == zero:
			dst[j] = c.minusOne * characterOfPower(j)
		case j < i:
			dst[j] = characterOfPower(i) * c.shifted[units+j-i]
		default:
			dst[j] = characterOfPower(i) * c.shifted[j-i]
		}
	}
	dst[zero] = characterOfPower(i)
	dst[border] = c.minusOne
	if i == border {
		dst[zero] = 1
	}
	dst[i] = 0
}

// characterOfPower returns χ(gᵏ), which is (−1)ᵏ.
func characterOfPower(k int) int8 { return int8(1 - k&1*2) }

// generatorPowers lists the non-zero elements of the field of q = pᵏ elements,
// as the powers of x modulo the first primitive polynomial. An element is a
// polynomial whose coefficients are its digits in base p.
func generatorPowers(p, q int) []int {
	powers := make([]int, 0, q)
	for xToTheK := 1; ; xToTheK++ {
		if xToTheK%p == 0 {
			continue // x would have no inverse, and its powers would never come back to 1
		}
		powers = append(powers[:0], 1)
		for next := timesX(1, xToTheK, p, q); next != 1; next = timesX(next, xToTheK, p, q) {
			powers = append(powers, next)
		}
		if len(powers) == q-1 {
			return powers
		}
	}
}

// timesX multiplies an element by x, where xToTheK is the element that xᵏ reduces to.
func timesX(element, xToTheK, p, q int) int {
	overflow := element * p / q
	rest := element * p % q
	product := 0
	for place := 1; place < q; place *= p {
		product += (rest/place + overflow*(xToTheK/place%p)) % p * place
	}
	return product
}

// primeOf returns the prime that n is a power of, or 0 if there is none.
func primeOf(n int) int {
	if n < 2 {
		return 0
	}
	for p := 2; p*p <= n; p++ {
		if n%p != 0 {
			continue
		}
		for n%p == 0 {
			n /= p
		}
		if n > 1 {
			return 0
		}
		return p
	}
	return n
}
